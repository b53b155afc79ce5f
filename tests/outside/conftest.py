import pytest

from reread import library
from reread.content import Resource

_FILLER = "Writers of many countries have described it in letters, novels and speeches. " * 60
ARTICLES = {
    "Cell (biology)": "A cell is the basic unit of every living organism. Each cell has a cell "
    "membrane around its cytoplasm. Animal and plant cells have a nucleus and mitochondria, and "
    "plant cells also have a cell wall, a vacuole and chloroplasts. Specialised cells form a "
    "tissue, and tissues form an organ.",
    "Cell (prison)": "A cell is a small room in a prison or police station. Prisoners are locked "
    "in a cell by guards after a court has passed sentence, and sleep there on bunks.",
    "Mitochondria": "Mitochondria are tiny structures in the cytoplasm of animal and plant cells. "
    "Mitochondria release energy from food. A muscle cell holds many mitochondria outside its "
    "nucleus, each with a membrane.",
    "Osmosis": "Osmosis is the diffusion of water through a partially permeable membrane, down a "
    "concentration gradient. Osmosis makes a plant cell turgid in a dilute solution, and flaccid "
    "in a concentrated solution. Unlike active transport, osmosis needs no energy.",
    "Diffusion": "Diffusion is the spreading of particles from high concentration to low. A steep "
    "concentration gradient makes diffusion faster. Oxygen crosses a cell membrane by diffusion, "
    "and water molecules do so by osmosis.",
    "Photosynthesis": "Photosynthesis is how plants use light to make glucose from carbon dioxide "
    "and water. Chlorophyll in the chloroplasts of a leaf absorbs the light, and stomata let the "
    "gas in. The glucose is stored as starch. Light is often the limiting factor.",
    "Parachute": f"A parachute is a canopy of cloth.\n\n== History ==\n\n{_FILLER}\n\n"
    "== Friction ==\n\n"
    + "Weight pulls a skydiver down while drag, a force of friction with the air, pushes up. The "
    "resultant force on their mass shrinks until the forces are balanced, at terminal velocity. "
    * 6
    + f"\n\n== Sport ==\n\n{_FILLER}",
    "Opera": "Opera is drama set to music. Singers perform arias with an orchestra in a theatre.",
}


@pytest.fixture(scope="session")
def articles():
    return [
        Resource(title, title, text, url=f"https://wiki.example/{n}", licence="CC0",
                 categories=("Science/Biology",) * ("cell" in text))
        for n, (title, text) in enumerate(ARTICLES.items())
    ]  # fmt: skip


@pytest.fixture
def folder(tmp_path, articles):
    library.add(tmp_path / "library", articles)
    return tmp_path / "library"


@pytest.fixture
def source(folder):
    with library.Library.open(folder) as found:
        return found.sources()[0].name


@pytest.fixture
def stocked(file_course, folder):
    """The sample course with a library. Ada missed the questions on cells, and Bo got them."""
    file_course.add_library(folder)
    for name in ("q01", "q02", "q03", "q05"):
        file_course.record_answer(student="ada", exercise=name, score=0)
        file_course.record_answer(student="bo", exercise=name, score=1)
    return file_course


@pytest.fixture
def titles(stocked):
    def ask(**options):
        return [item.title for item in stocked.recommend(**options) if item.source == "library"]

    return ask
