corpus: semaine
