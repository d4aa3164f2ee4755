"""PyOpenCL's arrays and reductions, or with an argument its scans, against NumPy."""

import sys

import numpy
import pyopencl
import pyopencl.array
import pyopencl.scan

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
numbers = (numpy.arange(5003, dtype=numpy.int32) * 37) % 101 - 50
array = pyopencl.array.to_device(queue, numbers)
if len(sys.argv) > 1:
    scan = pyopencl.scan.InclusiveScanKernel(queue.context, numpy.int32, "a + b", neutral="0")
    assert (scan(array).get() == numbers.cumsum()).all()
else:
    squares = array * array
    assert (squares[3:].get() == numbers[3:] ** 2).all()
    assert pyopencl.array.sum(squares).get() == (numbers ** 2).sum()
print("passed")
