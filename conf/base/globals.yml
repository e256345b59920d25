# Names the corpus's folders under data/. Each environment sets its own.
corpus: demo
