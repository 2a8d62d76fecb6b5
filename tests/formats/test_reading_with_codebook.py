CODEBOOK = "category,definition,parent\nvalues,,\nJustice,What is due,values\ncare,Being kind,values\n"


def test_its_categories_are_the_only_ones(read, save, codes):
    book = save("book.csv", CODEBOOK)
    corpus, summary = read("text,other,justice\nOne,1,1\nTwo,0,0\n", codebook=book)
    assert codes(corpus)["coder"] | {"values": ""} == {"values": "", "Justice": "10", "care": ".."}
    assert (corpus.variables, corpus.categories[1].definition, corpus.categories[1].parent) == (
        {},
        "What is due",
        0,
    )
    assert "skipped 1 column of codes outside the codebook (other)" in summary.lines()[-1]
    corpus, summary = read("text,topic\nOne,justice\nTwo,care\nThree,other\n", codebook=book)
    assert codes(corpus) == {"coder": {"values": "110", "Justice": "100", "care": "010"}}
    assert "skipped 1 category outside the codebook (other)" in summary.lines()[-1]


def test_a_parent_keeps_the_codes_of_children_that_go(read, save, codes):
    known = read("text,justice,care\nOne,1,0\nTwo,0,0\n", codebook=save("book.csv", CODEBOOK)).corpus
    corpus = read(known=known, codebook=save("top.csv", "category,definition\nvalues,All\n")).corpus
    assert codes(corpus) == {"coder": {"values": "10"}}


def test_among_the_inputs_it_adds_to_the_categories(read, save):
    corpus = read(save("book.csv", CODEBOOK), "text,other\nOne,1\n").corpus
    assert [category.name for category in corpus.categories] == ["values", "Justice", "care", "other"]


def test_a_command_never_writes_over_it(lvm, save):
    book = save("book.csv", CODEBOOK)
    assert lvm("convert", save("a.txt", "One."), "--codebook", book, "--out", book)[0] == 2
    assert book.read_text("utf-8") == CODEBOOK


def test_a_table_about_documents_codes_them_if_it_has_its_categories(read, save, marked, codes):
    inputs = save("a.txt", "Go. Stay."), save("b.txt", "No."), "document,age,care\na,30,1\nb,40,0\n"
    assert list(read(*inputs).corpus.variables) == ["age", "care"]
    corpus = read(*inputs, codebook=save("book.csv", "category,definition\ncare,Kind\n")).corpus
    assert (marked(corpus), codes(corpus)) == ([("coder", "care", "Go. Stay.")], {"coder": {"care": "110"}})
    assert list(corpus.variables) == ["age"]
