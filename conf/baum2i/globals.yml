corpus: baum2i
