from au_pipeline.corpora.views import expression_labels, main_labels


def test_a_table_with_both_kinds_of_label_gives_a_view_of_each(copy):
    copy.touch("a.jpg", "b.jpg", "c.jpg", "d.jpg")
    copy.write({"labels.csv": "file,AU12,expression\na.jpg,1,Happy\nb.jpg,0,\nc.jpg,,sad\nd.jpg,0,bored\n"})
    rows = copy.read("table", groups=None, classes=["happiness", "sadness"])
    aus, expressions = main_labels(rows), expression_labels(rows)
    assert aus[["video", "AU12"]].to_numpy().tolist() == [["a.jpg", 1], ["b.jpg", 0], ["d.jpg", 0]]
    assert list(aus.columns[3:]) == ["AU12", "group:expression"]
    assert expressions.drop(columns=["subject", "frame"]).to_numpy().tolist() == [
        ["a.jpg", "happiness"],
        ["c.jpg", "sadness"],
    ]


def test_beside_aus_a_column_called_label_is_no_expression(copy):
    copy.touch("a.jpg")
    copy.write({"labels.csv": "file,AU12,label\na.jpg,1,take 2\n"})
    assert expression_labels(copy.read("table")).empty
