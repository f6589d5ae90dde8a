"""The scripts are joined with no build step."""

import re
from collections import Counter

import pytest

from fold_lab.explore.stage import Stage
from fold_lab.practice.quiz import Quiz


@pytest.mark.parametrize("widget", [Stage, Quiz])
def test_no_two_modules_share_a_name_and_none_ends_its_script_tag(widget):
    script = widget.page_script()
    names = Counter(re.findall(r"^(?:async )?(?:function|const|let) (\w+)", script, re.MULTILINE))
    assert names["mount"] == 1
    assert [name for name, count in names.items() if count > 1] == []
    assert not re.search("</script|<!--", script)
