"""Writes C that prints each number and layout of the preprocessed header on standard input."""

import re
import sys

text = sys.stdin.read()
print('#include <stdio.h>\n#define SHOW(x) printf(#x " %lld\\n", (long long)(x));')
print("int main(void) {")
for body in re.findall(r"enum \{(.*?)\}", text, re.S):
    for name in re.findall(r"\b(?:hip|HIP_)\w+", body):
        print(f"SHOW({name})")
for name in re.findall(r"#define ((?:hip|HIP_)\w+) ", text):
    print(f"SHOW({name})")
for body, struct in re.findall(r"typedef struct \{([^}]*)\} (hip\w+|dim3);", text):
    print(f"SHOW(sizeof({struct}))")
    for member, is_bit in re.findall(r"([A-Za-z]\w*)(?:\[\d+\])?( : 1)?[,;]", body):
        if is_bit:
            print(f"SHOW(*(unsigned *)&({struct}){{.{member} = 1}})")
        else:
            print(f"SHOW(offsetof({struct}, {member})) SHOW(sizeof((({struct} *)0)->{member}))")
print("}")
