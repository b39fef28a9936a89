"""The types of column."""

EMPTY = "empty"
NUMBER = "number"
SEQUENCE = "sequence"  # whole numbers in a run with no gap, such as years
AMOUNT = "amount"  # numbers typed with a unit, such as 72 kg
SLOPE = "slope"  # an attribute whose effect grows with its amount
DATE = "date"
CATEGORY = "category"
LABEL = "label"  # names or ids
REMARK = "remark"
