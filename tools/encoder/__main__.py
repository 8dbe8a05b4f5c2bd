"""Rebuild the sentence encoder. If it is stopped, the same command goes on from where it was."""

import argparse
import gc
from pathlib import Path

from gensim_hanja.formats import container
from gensim_hanja.vectors.encoder.trained import KIND, SHIPPED
from tools.encoder import curriculum
from tools.encoder.material import gather
from tools.encoder.scoring import scores
from tools.encoder.teacher import Teacher, targets
from tools.encoder.training import Student
from tools.encoder.vocabulary import choose_features, make_alphabet, weighted_genres
from tools.sources import Sources, add_source_arguments

ROWS = 196_608
_STEPS_A_CHECKPOINT = 4000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    args = parser.parse_args()
    gc.disable()  # It would keep walking through millions of texts.
    folder = args.cache / "encoder"
    material, development = gather(Sources(args.repositories, args.data, args.cache))
    alphabet = make_alphabet()
    student = Student(alphabet, *choose_features(alphabet, weighted_genres(material), ROWS))
    taught = targets(Teacher(folder / "teacher"), material, student.table.shape[1])

    checkpoint = folder / "reading.npz"
    start = student.resume(checkpoint)
    course = curriculum.Course(material, taught, seed=start)
    for step in course.follow(student, curriculum.READING, start):
        if step % _STEPS_A_CHECKPOINT == 0:
            student.save(checkpoint, step)
            print(step, scores(student.encode, development), flush=True)
    student.forget_gradients()
    for _ in course.follow(student, curriculum.FINISHING):
        pass
    encoder = student.packed()
    print("packed", scores(encoder.encode, development))
    container.write(args.output, KIND, encoder.to_state())


if __name__ == "__main__":
    main()
