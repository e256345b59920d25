cjcrf: {}
