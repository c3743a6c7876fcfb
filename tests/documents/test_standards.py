import subprocess
from xml.etree import ElementTree

import pytest

from tests.documents import examples

pytestmark = pytest.mark.verapdf


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdf")
    return [examples.save(name, folder / f"{name}.pdf") for name in examples.EXAMPLES]


@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_every_pdf_passes_verapdf(pdfs, flavour):
    done = subprocess.run(["verapdf", "--flavour", flavour, *pdfs], capture_output=True, text=True)
    jobs = ElementTree.fromstring(done.stdout).findall(".//job")
    broken = {
        job.findtext("item/name"): [rule.findtext("description") for rule in job.iter("rule")]
        for job in jobs
        if job.find("validationReport").get("isCompliant") != "true"
    }
    assert (len(jobs), broken) == (len(pdfs), {})
