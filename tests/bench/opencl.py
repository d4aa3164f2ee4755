"""Runs one benchmark kernel on an OpenCL library, and prints its best time and its CRC as JSON.

usage: opencl.py LIBRARY KERNEL REPEATS
"""

import array
import ctypes
import json
import sys
import time
import zlib
from ctypes import byref, c_size_t, c_uint64, c_void_p

from launches import KERNELS, LAUNCHES

TYPE_CODES = {"u32": "I", "u64": "Q", "f32": "f"}
ALL_DEVICES, READ_WRITE = c_uint64(0xFFFFFFFF), c_uint64(1)


class OpenCL:
    def __init__(self, library):
        self.library = ctypes.CDLL(library)

    def call(self, name, *arguments):
        status = getattr(self.library, name)(*arguments)
        if status:
            sys.exit(f"{name} failed with status {status}")

    def create(self, name, *arguments):
        function, status = getattr(self.library, name), ctypes.c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(status)))
        if status.value:
            sys.exit(f"{name} failed with status {status.value}")
        return handle


def contents(argument):
    if "value" in argument:
        values = [argument["value"]]
    else:
        values = range(argument["count"]) if argument["fill"] == "iota" else [0] * argument["count"]
    return array.array(TYPE_CODES[argument["type"]], values).tobytes()


def build(cl, name):
    platform, device = c_void_p(), c_void_p()
    cl.call("clGetPlatformIDs", 1, byref(platform), None)
    cl.call("clGetDeviceIDs", platform, ALL_DEVICES, 1, byref(device), None)
    context = cl.create("clCreateContext", None, 1, byref(device), None, None)
    source = ctypes.c_char_p((KERNELS / f"{name}.cl").read_bytes())
    program = cl.create("clCreateProgramWithSource", context, 1, byref(source), None)
    cl.call("clBuildProgram", program, 1, byref(device), None, None, None)
    queue = cl.create("clCreateCommandQueue", context, device, c_uint64(0))
    return context, queue, cl.create("clCreateKernel", program, name.encode())


def main(library, name, repeats):
    cl, launch = OpenCL(library), LAUNCHES[name]
    context, queue, kernel = build(cl, name)
    buffers = {}
    for position, argument in enumerate(launch["args"]):
        data = contents(argument)
        if "count" in argument:
            buffer = cl.create("clCreateBuffer", context, READ_WRITE, c_size_t(len(data)), None)
            buffers[argument["name"]] = buffer, data
            data = bytes(buffer)
        cl.call("clSetKernelArg", kernel, position, c_size_t(len(data)), data)

    def transfer(command, buffer, data):
        cl.call(command, queue, buffer, 1, c_size_t(0), c_size_t(len(data)), data, 0, None, None)

    dimensions = len(launch["global"])
    sizes = [(c_size_t * dimensions)(*launch[key]) for key in ("global", "local")]
    times = []
    for _ in range(int(repeats)):
        for buffer, data in buffers.values():
            transfer("clEnqueueWriteBuffer", buffer, data)
        start = time.process_time()
        cl.call("clEnqueueNDRangeKernel", queue, kernel, dimensions, None, *sizes, 0, None, None)
        cl.call("clFinish", queue)
        times.append(time.process_time() - start)
    buffer, data = buffers[launch["output"]]
    result = ctypes.create_string_buffer(len(data))
    transfer("clEnqueueReadBuffer", buffer, result)
    print(json.dumps({"seconds": min(times), "crc32": zlib.crc32(result.raw)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
