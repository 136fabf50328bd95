def same_digits(answered, expected, case):
    return "".join(filter(str.isdigit, answered)) == expected
