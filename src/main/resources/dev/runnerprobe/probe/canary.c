/* canary.py for machines with nvcc and no python3: same arguments, same lines. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { COUNT = 256 * 256 };
typedef unsigned long long address;
static void *cuda;
static char *kernel, *spared, *versions[64], source[4096], failure[96];
static int version_count;

static void *symbol(const char *name) {
  void *found = dlsym(cuda, name);
  if (!found) exit(puts("not-run reason=libcuda-too-old") < 0);
  return found;
}
#define RAW(name, types, ...) ((int(*) types)symbol(name))(__VA_ARGS__)
#define CALL(name, ...) do { \
    int code = RAW(name, __VA_ARGS__); \
    if (code) return sprintf(failure, "call=%s code=%d", name, code), -1; \
  } while (0)

static char *ptx(int version, const char *target) {
  snprintf(source, sizeof source, ".version %s\n.target %s\n%s", versions[version], target, kernel);
  return source;
}

static const char *reason_to_spare(const char *bus) {
  static char key[64], reason[32];
  int used;
  const char *rest;
  for (rest = spared; sscanf(rest, " %63[^=]=%31s%n", key, reason, &used) == 2; rest += used) {
    size_t a = strlen(bus), b = strlen(key);
    if (a < 12 || b < 12 || !strcasecmp(bus + a - 12, key + b - 12)) return reason;
  }
  return NULL;
}

static int launch(void *context, const char *text) {
  static unsigned values[COUNT];
  void *module, *fill;
  address memory;
  void *parameters[] = {&memory};
  unsigned i;
  memset(values, 0, sizeof values);
  CALL("cuCtxSetCurrent", (void *), context);
  CALL("cuModuleLoadData", (void **, const char *), &module, text);
  CALL("cuModuleGetFunction", (void **, void *, const char *), &fill, module, "fill");
  CALL("cuMemAlloc_v2", (address *, size_t), &memory, sizeof values);
  CALL("cuMemcpyHtoD_v2", (address, void *, size_t), memory, values, sizeof values);
  CALL("cuLaunchKernel", (void *, int, int, int, int, int, int, int, void *, void **, void **),
       fill, 256, 1, 1, 256, 1, 1, 0, NULL, parameters, NULL);
  CALL("cuCtxSynchronize", (void), );
  CALL("cuMemcpyDtoH_v2", (void *, address, size_t), values, memory, sizeof values);
  CALL("cuMemFree_v2", (address), memory);
  for (i = 0; i < COUNT; i++)
    if (values[i] != 3 * i + 1) return strcpy(failure, "call=compare"), -1;
  return 0;
}

static void find_ceiling(int good, const char *target) {
  int bad = version_count, error = 0;
  while (bad - good > 1) {
    void *module;
    int middle = (good + bad + 1) / 2;
    int code = RAW("cuModuleLoadData", (void **, const char *), &module, ptx(middle, target));
    if (code) bad = middle, error = code;
    else good = middle;
  }
  if (error) printf("ptx highest=%s refused=%s code=%d\n", versions[good], versions[bad], error);
  else printf("ptx highest=%s\n", versions[good]);
}

/* 1 if it passed, 0 if it was skipped, -1 if it failed. */
static int test(int index, int want_ceiling) {
  int device, major, minor, mode, level, lowest = 0;
  char bus[64] = "", name[256] = "", *letter;
  const char *reason, *target;
  void *context;
  CALL("cuDeviceGet", (int *, int), &device, index);
  CALL("cuDeviceGetAttribute", (int *, int, int), &major, 75, device);
  CALL("cuDeviceGetAttribute", (int *, int, int), &minor, 76, device);
  CALL("cuDeviceGetAttribute", (int *, int, int), &mode, 20, device);
  if (RAW("cuDeviceGetPCIBusId", (char *, int, int), bus, sizeof bus, device)) *bus = 0;
  for (letter = bus; *letter; letter++) *letter = tolower(*letter);
  if (RAW("cuDeviceGetName", (char *, int, int), name, sizeof name, device)) *name = 0;
  printf("device index=%d bus=%s capability=%d.%d name=%s\n", index, bus, major, minor, name);
  reason = reason_to_spare(bus);
  if (reason || mode) return printf("skipped index=%d reason=%s\n", index, reason ? reason : "exclusive"), 0;
  level = major * 10 + minor;
  target = level >= 75 ? "sm_75" : level >= 35 ? "sm_35" : "sm_30";
  while (level >= 75 && strcmp(versions[lowest], "6.3")) lowest++;
  CALL("cuDevicePrimaryCtxRetain", (void **, int), &context, device);
  if (launch(context, ptx(lowest, target))) return RAW("cuDevicePrimaryCtxRelease", (int), device), -1;
  if (want_ceiling) find_ceiling(lowest, target);
  CALL("cuDevicePrimaryCtxRelease", (int), device);
  return printf("passed index=%d\n", index), 1;
}

static int test_all(void) {
  int version, count, index, passed = 0;
  CALL("cuDriverGetVersion", (int *), &version);
  printf("driver version=%d\n", version);
  if (RAW("cuInit", (int), 0)) CALL("cuInit", (int), 0);
  CALL("cuDeviceGetCount", (int *), &count);
  for (index = 0; index < count; index++) {
    int result = test(index, !passed);
    if (result < 0) printf("failed index=%d %s\n", index, failure);
    passed |= result > 0;
  }
  return 0;
}

int main(int count, char **arguments) {
  char *word;
  if (count != 4) return 2;
  setvbuf(stdout, NULL, _IOLBF, 0);
  kernel = arguments[1], spared = arguments[3];
  for (word = strtok(arguments[2], " "); word; word = strtok(NULL, " ")) versions[version_count++] = word;
  if (!(cuda = dlopen("libcuda.so.1", RTLD_NOW))) return puts("not-run reason=no-libcuda") < 0;
  if (test_all()) printf("failed %s\n", failure);
  return puts("done") < 0;
}
