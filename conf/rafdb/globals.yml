corpus: rafdb
