"""The second model of a cascade, checked before the first is trained."""

from hierdoc.errors import HierdocError
from hierdoc.inference.model import Model
from hierdoc.loading import load
from hierdoc.recipe.spec import Recipe
from hierdoc.training.splits import Splits


def second_model(recipe: Recipe, splits: Splits) -> Model:
    assert recipe.cascade
    path = recipe.locate(recipe.cascade.second)
    second = load(path if path.exists() else recipe.cascade.second)
    if not isinstance(second, Model) or second.manifest.runtime == "table" or second.recipe.get("cascade"):
        raise HierdocError(f"cascade.second: {path} is a lexicon, an ensemble or a cascade; give a single network")
    if second.classes != splits.classes:
        raise HierdocError(f"cascade.second: has the classes {', '.join(second.classes)}, which differ from the data's")
    if second.contextual:
        raise HierdocError("cascade.second: its encoder is contextual, and cannot read a segment alone")
    if splits.multi_label or second.multi_label:
        raise HierdocError("cascade: needs exactly one label for each example")
    own = recipe.model_dump(mode="json")
    for part in ("segmenter", "aggregator"):
        if second.recipe[part] != own[part]:
            raise HierdocError(f"cascade.second: has another {part} than this recipe")
    return second
