# Lets lit run these findings, with wavesim on the PATH. Each fails until its bug is fixed.
import lit.formats

config.name = "wavesim findings"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
