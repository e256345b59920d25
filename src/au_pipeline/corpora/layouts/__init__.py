"""A reader for each published corpus, as it is laid out when unpacked."""
