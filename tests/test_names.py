import pytest

import mda_jax
from mda_jax.data.names import standard_mirna_name
from mda_jax.readers.hierarchy import bundled_hierarchy
from mda_jax.readers.mesh import read_mtrees
from mda_jax.readers.mirbase import load_mirbase


@pytest.mark.parametrize(
    ("name", "identifier"),
    [
        ("d008175", "D008175"),
        ("MESH:D008175", "D008175"),
        ("lung cancer", "D008175"),
        ("Tumours of the Lung", "D008175"),
        ("hepatocellular carcinomas", "D006528"),
        ("Alzheimer\u2019s disease", "D000544"),
        ("type 2 diabetes", "D003924"),
        ("Diabetes Mellitus, Type 1", "D003922"),
        ("acute myeloid leukaemia (AML)", "D015470"),
        ("lung cancer (NSCLC)", ""),
        ("lung cancr", ""),
        ("lung", ""),
        ("", ""),
    ],
)
def test_diseases_resolve_exactly_or_not_at_all(name, identifier):
    assert bundled_hierarchy().keys_of(name) == ([identifier] if identifier else [])


def test_most_real_diseases_resolve(samples):
    for source, fewest in (("hmdd20", 345), (samples / "hmdd40_subset.csv", 875)):
        assert sum(map(bool, mda_jax.load_dataset(source).annotations.descriptors)) >= fewest


def test_a_newer_mesh_keeps_ids_and_adds_diseases(tmp_path):
    (tmp_path / "mtrees.bin").write_text("Body Regions;A01\nNeoplasms;C04\nLung Neoplasms;C04.1\nNew Thing;C04.1.7\n")
    mesh = read_mtrees(tmp_path / "mtrees.bin")
    assert mesh.ancestors(mesh.resolve("new things")) == {"D008175", "D009369"}
    assert mesh.resolve("lung cancer") == "D008175" and not mesh.resolve("Body Regions")


@pytest.mark.parametrize(
    ("name", "standard"),
    [
        ("MIR21", "hsa-mir-21"),
        ("MIR29B1", "hsa-mir-29b-1"),
        ("MIRLET7A1", "hsa-let-7a-1"),
        ("microRNA-21", "hsa-mir-21"),
        ("miR-21-5p", "hsa-mir-21-5p"),
        ("mmu-miR-16-1-3p", "mmu-mir-16-1-3p"),
        ("MALAT1", "malat1"),
    ],
)
def test_mirna_spellings(name, standard):
    assert standard_mirna_name(name) == standard


@pytest.mark.parametrize(
    ("name", "loci"),
    [
        ("hsa-mir-16", "16-1 16-2"),
        ("miR-16-5p", "16-1 16-2"),
        ("MIR21", "21"),
        ("MIMAT0000076", "21"),
        ("MI0000077", "21"),
        ("hsa-miR-21*", "21"),
        ("hsa-mir-219-2", "219a-2"),
        ("miR-192-5p/215-5p", "192 215"),
        ("miR-34b/c", "34b 34c"),
        ("mmu-mir-21", ""),
    ],
)
def test_mirnas_resolve_to_their_loci(public_data, name, loci):
    assert load_mirbase({}).resolve(name).loci == tuple(f"hsa-mir-{locus}" for locus in loci.split())


def test_a_name_for_several_loci_gets_their_annotations(public_data):
    data = mda_jax.from_array([[1], [1]], ["hsa-mir-16", "hsa-mir-15a"], ["Gout"])
    several, neighbour = data.annotations.mirnas
    assert several.families == neighbour.families == ("mir-15",) and set(neighbour.clusters) < set(several.clusters)
    assert "BCL2" in data.annotations.targets.gene[data.annotations.targets.mirna == 0]
