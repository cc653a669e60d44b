"""A part's cell formula as SQL, so that no kind of part has a second spelling to keep.

A database stops the whole query at a logarithm of 0, an overflow or an underflow. Here each gives
NULL, as does all that rests on a NULL. Every number is 0 or of a size from SMALLEST to LARGEST, so
that any two can be multiplied.
"""

import ast
import re
from collections.abc import Mapping

from sqlglot import exp

from xl_logit.exporting.sql.query import Query, Sql, bracketed, number, sql

SMALLEST, LARGEST = 1e-140, 1e140
_IN_RANGE = f"CASE WHEN a = 0 OR ABS(a) BETWEEN {SMALLEST} AND {LARGEST} THEN a END"
# e^320 is just within range.
_FUNCTIONS = {
    "ABS": "ABS(a)",
    "EXP": "CASE WHEN a < -320 THEN 0e0 WHEN a < 320 THEN EXP(a) END",
    "IF": "CASE WHEN a <> 0 THEN b WHEN a = 0 THEN c END",
    "LN": "CASE WHEN a > 0 THEN LN(a) END",
    # GREATEST and LEAST skip a NULL in some databases.
    "MAX": "CASE WHEN a > b THEN a WHEN a <= b THEN b END",
    "MIN": "CASE WHEN a < b THEN a WHEN a >= b THEN b END",
    "POWER": """CASE
        WHEN a = 0 THEN CASE WHEN b > 0 THEN 0e0 WHEN b = 0 THEN 1e0 END
        WHEN a < 0 AND b <> FLOOR(b) THEN NULL
        WHEN b * LN(ABS(a)) < -320 THEN 0e0
        WHEN b * LN(ABS(a)) < 320 THEN POWER(a, b) END""",
    "ROUND": """CASE WHEN ABS(a) < 1000 THEN FLOOR(a * POWER(10e0, b) + 0.5e0) / POWER(10e0, b)
        ELSE a END""",
    "SQRT": "CASE WHEN a >= 0 THEN SQRT(a) END",
}
_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "=",
    ast.NotEq: "<>",
}


class SqlArithmetic:
    """`cells` gives the value of each name that the formulas use."""

    def __init__(self, query: Query, cells: Mapping[str, Sql]) -> None:
        self._query, self._cells = query, cells

    def of(self, formula: str, subject: str) -> Sql:
        """The formula holds no text of a user's. It is parsed, and never run."""
        in_python = re.sub("(?<![<>!])=", "==", formula.replace("<>", "!="))
        return self.named(self._of(ast.parse(in_python, mode="eval").body, subject), subject)

    def named(self, value: Sql, subject: str) -> Sql:
        if value.is_number:
            return value
        name = self._query.step(subject, "part", value)
        name.meta["is_test"] = _is_test(value)
        return name

    def times(self, a: Sql, b: Sql, subject: str = "") -> Sql:
        product = sql("a * b", a=a, b=b)
        return product if _is_test(a) or _is_test(b) else self._in_range(product, subject)

    def _of(self, node: ast.expr, subject: str) -> Sql:
        def of(operand: ast.expr) -> Sql:
            return self._of(operand, subject)

        def named(operand: ast.expr) -> Sql:
            return self.named(of(operand), subject)

        match node:
            case ast.Constant(value=int() | float() as value):
                return number(float(value))
            case ast.Name(id=name):
                return self._cells[name].copy()
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return exp.Neg(this=bracketed(of(operand)))
            case ast.BinOp(left=a, op=ast.Mult(), right=b):
                return self.times(of(a), of(b), subject)
            case ast.BinOp(left=a, op=ast.Div(), right=b):
                return self._in_range(sql("a / NULLIF(b, 0)", a=named(a), b=named(b)), subject)
            case ast.BinOp(left=a, op=sign, right=b):
                return sql(f"a {_SIGNS[type(sign)]} b", a=named(a), b=named(b))
            case ast.Compare(left=a, ops=[relation], comparators=[b]):
                return indicator(sql(f"a {_SIGNS[type(relation)]} b", a=named(a), b=named(b)))
            case ast.Call(func=ast.Name(id=function), args=operands):
                values = dict(zip("abc", map(named, operands), strict=False))
                return sql(_FUNCTIONS[function], **values)
        raise NotImplementedError(f"No SQL is known for {ast.unparse(node)}")

    def _in_range(self, value: Sql, subject: str) -> Sql:
        return sql(_IN_RANGE, a=self._query.step(subject, "part", value))


def indicator(test: Sql) -> Sql:
    found = sql("CASE WHEN a THEN 1e0 WHEN NOT a THEN 0e0 END", a=test)
    found.meta["is_test"] = True
    return found


def _is_test(value: Sql) -> bool:
    value = value.unnest()
    if isinstance(value, exp.Mul):
        return _is_test(value.left) and _is_test(value.right)
    return bool(value.meta.get("is_test"))
