/* A stand-in CUDA driver. It keeps the real one's signatures, and plays what these variables say:
 *   GPUS=2  CAPABILITY=61  PTX=88 (highest version)  MODE=3  WRONG=1  CALLS=file
 *   FAIL=cuInit with CODE=100 and TIMES=1            HANG=cuCtxSynchronize */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned long long address;
enum { INVALID_VALUE = 1, INVALID_PTX = 218, UNSUPPORTED_PTX = 222 };

/* Handles are whole pointers, so one that was cut to 32 bits on its way is noticed. */
static char context, module, function;

static int number(const char *name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }
static int names(const char *name, const char *call) { return getenv(name) && !strcmp(getenv(name), call); }

static int trouble(const char *call) {
  static int failures;
  FILE *calls = fopen(getenv("CALLS"), "a");
  fprintf(calls, "%s\n", call);
  fclose(calls);
  if (names("HANG", call)) sleep(300);
  return names("FAIL", call) && failures++ < number("TIMES", 1000) ? number("CODE", 999) : 0;
}
#define ENTER(sound) do { \
    int code = trouble(__func__); \
    if (code || !(sound)) return code ? code : INVALID_VALUE; \
  } while (0)

int cuDriverGetVersion(int *version) { ENTER(1); *version = 13000; return 0; }
int cuInit(unsigned flags) {
  const char *pipes = getenv("CUDA_MPS_PIPE_DIRECTORY");
  ENTER(!flags);
  return pipes && !access(pipes, F_OK) ? trouble("join MPS") : 0;
}
int cuDeviceGetCount(int *count) { ENTER(1); *count = number("GPUS", 1); return 0; }
int cuDeviceGet(int *device, int index) { ENTER(1); *device = index; return 0; }
int cuDeviceGetName(char *name, int size, int device) { ENTER(1); snprintf(name, size, "Stand-in GPU"); return 0; }
int cuDeviceGetPCIBusId(char *bus, int size, int device) { ENTER(1); snprintf(bus, size, "0000:%02X:00.0", device + 10); return 0; }
int cuDevicePrimaryCtxRetain(void **made, int device) { ENTER(1); *made = &context; return 0; }
int cuDevicePrimaryCtxRelease(int device) { ENTER(1); return 0; }
int cuCtxSetCurrent(void *given) { ENTER(given == &context); return 0; }
int cuCtxSynchronize(void) { ENTER(1); return 0; }
int cuMemAlloc_v2(address *memory, size_t size) { ENTER(1); *memory = (address)malloc(size); return 0; }
int cuMemFree_v2(address memory) { ENTER(1); free((void *)memory); return 0; }
int cuMemcpyHtoD_v2(address to, void *from, size_t size) { ENTER(1); memcpy((void *)to, from, size); return 0; }
int cuMemcpyDtoH_v2(void *to, address from, size_t size) { ENTER(1); memcpy(to, (void *)from, size); return 0; }

int cuDeviceGetAttribute(int *value, int key, int device) {
  int capability = number("CAPABILITY", 90);
  ENTER(key == 75 || key == 76 || key == 20);
  *value = key == 75 ? capability / 10 : key == 76 ? capability % 10 : number("MODE", 0);
  return 0;
}

int cuModuleLoadData(void **made, const char *ptx) {
  int major, minor, target;
  ENTER(sscanf(ptx, ".version %d.%d .target sm_%d", &major, &minor, &target) == 3 && strstr(ptx, ".entry fill"));
  if (major * 10 + minor > number("PTX", 90)) return UNSUPPORTED_PTX;
  if (target > number("CAPABILITY", 90) || (target >= 75 && major * 10 + minor < 63)) return INVALID_PTX;
  *made = &module;
  return 0;
}

int cuModuleGetFunction(void **made, void *given, const char *name) {
  ENTER(given == &module && !strcmp(name, "fill"));
  *made = &function;
  return 0;
}

int cuLaunchKernel(void *given, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void *stream, void **parameters, void **extra) {
  unsigned i, *values;
  ENTER(given == &function && gy * gz * by * bz == 1 && bx == 256 && !shared && !stream && !extra);
  values = (unsigned *)*(address *)parameters[0];
  for (i = 0; i < gx * bx; i++) values[i] = 3 * i + 1;
  values[i - 1] ^= number("WRONG", 0);
  return 0;
}
