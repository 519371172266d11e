"""Several sources as one data set, on one time axis."""

import numpy as np
import pandas as pd
import pytest
import v4_workbook

import mda_jax
from mda_jax.data.time import cut_in_words, cut_time, report_times
from mda_jax.evaluation.protocol import FoldId, Protocol
from mda_jax.report.account import account_detail


def plain(name):
    return "".join(name.lower().split())


def test_a_workbook_like_v4_joins_v32_with_every_row_accounted_for(public_data, tmp_path, monkeypatch):
    rows = v4_workbook.make_folder(public_data, tmp_path)
    monkeypatch.setenv("MDA_JAX_DATA", str(tmp_path))
    data = mda_jax.load_dataset("hmdd")
    assert data.coverage == "HMDD v3.2 (to 2018) + HMDD v4.0 (to 2023)" and not data.caveats
    later = data.records.select(data.records.source == 1)
    read = {(plain(data.mirnas[i]), plain(data.diseases[j]), pmid) for i, j, pmid in zip(*later[:3], strict=True)}
    assert read == {(plain(mirna), plain(disease), pmid) for _, pmid, mirna, disease, _ in rows}
    assert set(later.category) == set(v4_workbook.CODES) and all(data.records.sentence)
    for account, n_pairs in zip(
        account_detail(data)["sources"].values(), (18_731, len({own[:2] for own in read})), strict=True
    ):
        assert account["rows_read"] == n_pairs + account["duplicate_rows"] and not account["skipped_rows"]
    assert data.account.rows_read == 35_547 + 53_530
    identity = data.mirna_identity
    assert not any(identity.orderable[identity.groups[data.mirnas.index(name)]] for name in v4_workbook.SLIPS[:2])
    with pytest.raises(mda_jax.InputError, match=r"from before HMDD v4\.0"):
        mda_jax.cross_validate(data, "popularity", split="next_release")


def test_a_folder_without_v4_says_so_and_each_sentence_is_its_own_reports(public_data):
    data = mda_jax.load_dataset("hmdd")
    assert data.coverage == "HMDD v3.2 (to 2018)" and "v4.0 is not in MDA_JAX_DATA" in data.caveats[0]
    described = pd.read_excel(public_data / "hmdd32_full/alldata.xlsx").groupby("pmid").description.agg(set)
    for pmid, sentence in zip(data.records.pmid[::300], data.records.sentence[::300], strict=True):
        assert any(own.strip() in sentence for own in described[pmid])


def test_added_files_keep_their_source_and_rule_candidates_out(tmp_path):
    (tmp_path / "first.csv").write_text("mirna,disease,pmid\nhsa-mir-21,Gout,25000000\nhsa-mir-17,Asthma,26000000\n")
    (tmp_path / "lab.csv").write_text("miRNA,disease,year,p\nmiR-17-5p,gout,2025,0.01\nHSA-MIR-21,Asthma,2025,0.9\n")
    data = mda_jax.load_dataset(tmp_path / "first.csv", add=[f"{tmp_path / 'lab.csv'}#keep=p<0.05"])
    assert data.coverage == "first.csv (to 2015) + lab.csv (to 2025)"
    assert [data.mirnas[row] for row in data.records.mirna[data.records.source == 1]] == ["miR-17-5p"]
    prediction = mda_jax.fit(data, "popularity", settings={"predict.backtest": False})
    mda_jax.save_run(prediction, tmp_path / "run")
    saved = mda_jax.load_run(tmp_path / "run")
    assert saved.data.records.source.tolist() == [0, 0, 1]
    assert not mda_jax.rank(saved, "gout").rows and len(mda_jax.rank(saved, "asthma").rows) == 1


def test_pmids_years_and_dates_share_one_axis():
    pmids, years, days = np.array([[26_500_000, 0, 0, 20_000_000, 0], [0, 2016, 2016, 2016, 0], [0, 0, 330, 0, 0]])
    assert report_times(pmids, years, days) == pytest.approx([2016, 2016.5, 2016.9, 2016, 0], abs=0.01)
    assert cut_in_words(2016) == "the end of 2016" and cut_in_words(28_600_000) == "about mid-2017"


@pytest.mark.parametrize("cut", [0, 2014, 25_000_000])
def test_every_training_report_is_older_than_every_test_report(cases, cut):
    data = mda_jax.load_dataset(cases / "year_without_pmid.csv")
    split = Protocol(split="time", cut=cut).make_split(data, 0, FoldId())
    tested = {(split.train.mirnas[i], split.train.diseases[j]) for i, j in np.argwhere(split.positives)}
    is_tested = [(data.mirnas[i], data.diseases[j]) in tested for i, j in zip(*data.records[:2], strict=True)]
    assert split.train.records.time.max() < data.records.time[is_tested].min()
    assert split.train.records.year.max() <= data.records.year[is_tested & (data.records.year > 0)].min() < 2025
    assert split.train.records.year.max() < 2024 and (not cut or split.train.records.time.max() <= cut_time(cut))
