import pytest

from hierdoc.errors import HierdocError
from hierdoc.recipe.files import shipped_recipes
from hierdoc.recipe.loading import load_recipe, parse_overrides


def with_overrides(*assignments):
    return load_recipe("sentence-bert", parse_overrides(["data.path=x.csv", *assignments]))


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_shipped_recipe_is_valid(name):
    assert load_recipe(name, {"data.path": "anywhere"}).description


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.epoch=3", "unknown key 'training.epoch'; did you mean 'epochs'"),
        ("encoder.poolng=cls", "unknown key 'encoder.poolng'; did you mean 'pooling'"),
        ("highlight.alert=[a]", "unknown key 'highlight.alert'; did you mean 'alerts'"),
        ("trainin.epochs=3", "unknown key 'trainin'"),
        ("scorer.type=mpl", "scorer.type: unknown scorer 'mpl'"),
        ("encoder.pooling=max", "encoder.pooling: Input should be 'mean' or 'cls'"),
        ("training.epochs=0", "training.epochs: Input should be greater than 0"),
        ("training.epochs", "an override has the form"),
    ],
)
def test_a_mistake_is_named(override, message):
    with pytest.raises(HierdocError, match=message):
        with_overrides(override)


def test_scalars_mean_what_users_expect():
    recipe = with_overrides(
        "training.learning_rate=1e-3",
        "encoder.frozen=no",
        "data.label_column=no",
        "training.class_weights={no: 2, 1: 3}",
    )
    assert recipe.training.learning_rate == 0.001
    assert recipe.encoder["frozen"] is False
    assert recipe.data.label_column == "no"
    assert recipe.training.class_weights == {"no": 2, "1": 3}


def test_a_new_type_drops_the_options_of_the_old_one(tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_text("data: {path: x}\nencoder: {type: transformer, model: m}\nscorer: {type: mlp, hidden: 9}\n")
    recipe = load_recipe(str(path), parse_overrides(["scorer.dropout=0.5", "scorer.type=linear"]))
    assert (recipe.scorer["type"], recipe.scorer["dropout"]) == ("linear", 0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [("data: {path: a}\ndata: {path: b}\n", "line 2.*given twice"), ("a: [\n", "not valid YAML"), ("- a\n", "mapping")],
)
def test_bad_yaml_is_named(tmp_path, content, message):
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(HierdocError, match=message):
        load_recipe(str(tmp_path / "bad.yaml"))


def test_paths_fall_back_to_the_folder_of_the_recipe(tmp_path):
    (tmp_path / "rows.csv").write_text("text,label\n")
    (tmp_path / "recipe.yaml").write_text("data: {path: rows.csv}\nencoder: {type: transformer, model: m}\n")
    recipe = load_recipe(str(tmp_path / "recipe.yaml"))
    assert recipe.locate(recipe.data.path) == tmp_path / "rows.csv"


def test_a_printed_recipe_can_be_used_as_a_file(run, tmp_path):
    assert "filing-highlights" in run("recipes").out
    (tmp_path / "copy.yaml").write_text(run("recipes", "sentence-bert").out)
    assert load_recipe(str(tmp_path / "copy.yaml"), {"data.path": "x.csv"}).encoder == with_overrides().encoder
    assert "did you mean 'sentence-bert'" in run("recipes", "sentence-brt").error
