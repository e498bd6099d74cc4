# Fills 256 KiB on each free GPU with 3 * index + 1, reads it back, and finds the
# highest PTX version that the driver compiles. canary.c prints the same lines.
import ctypes as c
import os
import sys

KERNEL, VERSIONS = sys.argv[1], sys.argv[2].split()
SPARED = dict(word.split("=") for word in sys.argv[3].lower().split())
COUNT = 256 * 256


class Failed(Exception):
    pass


def call(name, *arguments):
    code = getattr(cuda, name)(*arguments)
    if code:
        raise Failed("call=%s code=%d" % (name, code))


def fetch(kind, name, *arguments):
    value = kind()
    call(name, c.byref(value), *arguments)
    return value


def text(name, device):
    buffer = c.create_string_buffer(256)
    found = hasattr(cuda, name) and getattr(cuda, name)(buffer, 256, device) == 0
    return buffer.value.decode("ascii", "replace").strip() if found else ""


def ptx(version, target):
    return (".version %s\n.target %s\n%s" % (version, target, KERNEL)).encode()


def reason_to_spare(bus, device):
    for key, reason in SPARED.items():
        if key == "all" or not bus or bus[-12:] == key[-12:]:
            return reason
    return "exclusive" if fetch(c.c_int, "cuDeviceGetAttribute", 20, device).value else None


def launch(source):
    module = fetch(c.c_void_p, "cuModuleLoadData", source)
    kernel = fetch(c.c_void_p, "cuModuleGetFunction", module, b"fill")
    size = c.c_size_t(COUNT * 4)
    memory = fetch(c.c_uint64, "cuMemAlloc_v2", size)
    values = (c.c_uint32 * COUNT)()
    call("cuMemcpyHtoD_v2", memory, values, size)
    parameters = (c.c_void_p * 1)(c.addressof(memory))
    call("cuLaunchKernel", kernel, 256, 1, 1, 256, 1, 1, 0, None, parameters, None)
    call("cuCtxSynchronize")
    call("cuMemcpyDtoH_v2", values, memory, size)
    call("cuMemFree_v2", memory)
    if values[:] != list(range(1, 3 * COUNT, 3)):
        raise Failed("call=compare")


def find_ceiling(lowest, target):
    good, bad, error = VERSIONS.index(lowest), len(VERSIONS), 0
    while bad - good > 1:
        middle = (good + bad + 1) // 2
        code = cuda.cuModuleLoadData(c.byref(c.c_void_p()), ptx(VERSIONS[middle], target))
        if code:
            bad, error = middle, code
        else:
            good = middle
    refused = " refused=%s code=%d" % (VERSIONS[bad], error) if error else ""
    print("ptx highest=%s%s" % (VERSIONS[good], refused))


def test(index, want_ceiling):
    device = fetch(c.c_int, "cuDeviceGet", index)
    level = tuple(fetch(c.c_int, "cuDeviceGetAttribute", key, device).value for key in (75, 76))
    bus = text("cuDeviceGetPCIBusId", device).lower()
    name = text("cuDeviceGetName", device)
    print("device index=%d bus=%s capability=%d.%d name=%s" % ((index, bus) + level + (name,)))
    reason = reason_to_spare(bus, device)
    if reason:
        print("skipped index=%d reason=%s" % (index, reason))
        return False
    lowest, target = ("6.3", "sm_75") if level >= (7, 5) else ("6.0", "sm_35" if level >= (3, 5) else "sm_30")
    context = fetch(c.c_void_p, "cuDevicePrimaryCtxRetain", device)
    try:
        call("cuCtxSetCurrent", context)
        launch(ptx(lowest, target))
        if want_ceiling:
            find_ceiling(lowest, target)
    finally:
        released = cuda.cuDevicePrimaryCtxRelease(device)
    if released:
        raise Failed("call=cuDevicePrimaryCtxRelease code=%d" % released)
    print("passed index=%d" % index)
    return True


def main():
    print("driver version=%d" % fetch(c.c_int, "cuDriverGetVersion").value)
    if cuda.cuInit(0):  # It is known to fail once in a while on sound machines.
        call("cuInit", 0)
    passed = False
    for index in range(fetch(c.c_int, "cuDeviceGetCount").value):
        try:
            passed = test(index, not passed) or passed
        except Failed as failure:
            print("failed index=%d %s" % (index, failure))


try:
    cuda = c.CDLL("libcuda.so.1")
except OSError:
    print("not-run reason=no-libcuda")
    sys.exit()
try:
    main()
except Failed as failure:
    print("failed %s" % failure)
except AttributeError:
    print("not-run reason=libcuda-too-old")
print("done")
os._exit(0)
