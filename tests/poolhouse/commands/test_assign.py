def test_the_plan_and_progress_from_the_command_line(poolhouse, tmp_path):
    files = {
        "topics": "1\triver floods\n2\tdams\n",
        "documents": "a\tThe river rose.\nb\tA dam.\n",
        "runs": "1 Q0 a 1 2 run\n1 Q0 lost 2 1 run\n2 Q0 b 1 1 run\n",
        "qrels": "2 0 b 0\n",
    }
    poolhouse("create", "Rivers")
    for kind, text in files.items():
        (tmp_path / kind).write_text(text)
        poolhouse("import", "Rivers", kind, tmp_path / kind)
    poolhouse("pool", "Rivers", "--depth", 5)

    refused = poolhouse.attempt("assign", "Rivers", "1", "--to", "nobody", "--without-text")
    assert (refused.returncode, "Nobody called nobody judges" in refused.stderr) == (1, True)
    assert poolhouse("assign", "Rivers").splitlines() == [
        "topic,assessors,pooled,judged,left,held_back,relevant,flag",
        "1,,2,0,1,1,0,",
        "2,,1,1,0,0,0,None found",
    ]
    changed = poolhouse.attempt("assign", "Rivers", "--without-text", "--overlap", 2)
    assert changed.stdout.splitlines()[1:] == ["1,,2,0,2,0,0,", "2,,1,0,1,0,0,"]
    assert "Too few people to finish these topics: 1, 2" in changed.stderr
