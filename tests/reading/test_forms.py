from polars.testing import assert_frame_equal

import lexage
from lexage.data import bundled
from lexage.reading.forms import describe_forms


def test_the_stored_descriptions_are_up_to_date():
    stored = bundled("english_forms")
    assert_frame_equal(stored, describe_forms(stored["form"], lexage.Lexicon.load()))
