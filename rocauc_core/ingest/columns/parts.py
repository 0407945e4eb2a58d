"""The words for training, validation, test and later rows."""

from collections.abc import Sequence

from rocauc_core.ingest import words
from rocauc_core.predictions import Stage

_WORDS = {
    Stage.TRAINING: words.Vocabulary("train training trn fit development build 学習 訓練 トレーニング"),
    Stage.VALIDATION: words.Vocabulary("val valid validation validate vld tune tuning calibration 検証 バリデーション"),
    Stage.TEST: words.Vocabulary("test testing tst holdout hold heldout held eval evaluation oos テスト 評価"),
    Stage.LATER: words.Vocabulary("oot prod production live later recent monitoring 本番 運用"),
}


def stage_of(text: str) -> Stage | None:
    """For a value or a file's name. Of "oot_test" or "train_test", the first counts as later and the second as none."""
    parts = words.name_parts(text)
    found = [stage for stage, vocabulary in _WORDS.items() if vocabulary.has_any(parts)]
    if Stage.LATER in found or "out of time" in " ".join(parts):
        return Stage.LATER
    if found == [Stage.VALIDATION, Stage.TEST]:  # a holdout for validation
        return Stage.VALIDATION
    return found[0] if len(found) == 1 else Stage.VALIDATION if not found and "dev" in parts else None


def stages(column: str, values: Sequence[str]) -> list[Stage | None]:
    """One for each value. A column such as `is_train` says it with yes and no."""
    named, signs = stage_of(column), [words.polarity(words.value_key(value)) for value in values]
    if named is not None and all(signs):
        other = Stage.TEST if named == Stage.TRAINING else Stage.TRAINING
        return [named if sign > 0 else other for sign in signs]
    found = list(map(stage_of, values))
    # In credit scoring, a model is built on "dev" and checked on "val".
    is_dev = ["dev" in words.name_parts(value) for value in values]
    has_other_validation = any(stage == Stage.VALIDATION and not dev for stage, dev in zip(found, is_dev, strict=True))
    if Stage.TRAINING not in found and (has_other_validation or Stage.LATER in found):
        return [Stage.TRAINING if dev else stage for stage, dev in zip(found, is_dev, strict=True)]
    return found


def are_parts(found: Sequence[Stage | None]) -> bool:
    """Not "test" beside "control", nor "training" as one of many topics."""
    known = [stage for stage in found if stage is not None]
    return (
        len(set(known)) >= 2 and (len(known) == len(found) or Stage.TRAINING in known) and 2 * len(known) >= len(found)
    )
