//===- gisel-run-opencl.cpp - Runs SPIR-V on OpenCL -----------------------===//
//
// Runs a kernel on the first OpenCL device that takes SPIR-V. The arguments are
// the kernel's, in order. OCL_ICD_VENDORS chooses the driver, and
// GISEL_CL_OPTIONS the options of the build.
//
//===----------------------------------------------------------------------===//

#include "test/runners/Job.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

using namespace runner;

static void check(cl_int status, const std::string &what) {
  if (status != CL_SUCCESS)
    die(Exit::Failure, what + " failed with status " + std::to_string(status));
}

static cl_device_id findDevice() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    cl_device_id device;
    std::string languages(1024, '\0');
    if (!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) &&
        !clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, languages.size(),
                         languages.data(), nullptr) &&
        languages.find("SPIR-V") != std::string::npos)
      return device;
  }
  die(Exit::NoDevice, "no OpenCL device takes SPIR-V");
}

static cl_program buildProgram(cl_context context, cl_device_id device,
                               const Job &job) {
  cl_int status;
  const char *source = job.source.c_str();
  cl_program program =
      *source ? clCreateProgramWithSource(context, 1, &source, nullptr, &status)
              : clCreateProgramWithIL(context, job.module.data(),
                                      4 * job.module.size(), &status);
  check(status, "creating the program");
  const char *options = std::getenv("GISEL_CL_OPTIONS");
  if (!options)
    options = *source ? "-w -cl-std=CL3.0" : "";
  status = clBuildProgram(program, 1, &device, options, nullptr, nullptr);
  if (status == CL_SUCCESS)
    return program;
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr,
                        &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(),
                        nullptr);
  // One line, so that a script that quotes the error has its cause.
  for (char &c : log)
    c = c == '\n' ? ' ' : c;
  die(Exit::Failure, "clBuildProgram failed with status " +
                         std::to_string(status) + ": " + log.data());
}

static cl_mem createImage(cl_context context, Argument &argument,
                          cl_int &status) {
  const Format &own = argument.format;
  bool isWide = own.bits == 32;
  const int types[] = {isWide ? CL_UNSIGNED_INT32 : CL_UNSIGNED_INT16,
                       isWide ? CL_SIGNED_INT32 : CL_SIGNED_INT16,
                       isWide ? CL_FLOAT : CL_HALF_FLOAT, CL_UNORM_INT8};
  cl_image_format format = {
      static_cast<cl_channel_order>(own.channels == 1   ? CL_R
                                    : own.channels == 2 ? CL_RG
                                                        : CL_RGBA),
      static_cast<cl_channel_type>(types[own.number])};
  cl_image_desc shape = {};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = argument.number;
  shape.image_height = argument.getHeight();
  return clCreateImage(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                       &format, &shape, argument.bytes.data(), &status);
}

/// It takes coordinates in texels, and clamps them to the edge.
static cl_sampler createSampler(cl_context context, bool isLinear) {
  const cl_sampler_properties properties[] = {
      CL_SAMPLER_NORMALIZED_COORDS,
      CL_FALSE,
      CL_SAMPLER_ADDRESSING_MODE,
      CL_ADDRESS_CLAMP_TO_EDGE,
      CL_SAMPLER_FILTER_MODE,
      static_cast<cl_sampler_properties>(isLinear ? CL_FILTER_LINEAR
                                                  : CL_FILTER_NEAREST),
      0};
  cl_int status;
  cl_sampler sampler =
      clCreateSamplerWithProperties(context, properties, &status);
  check(status, "clCreateSamplerWithProperties");
  return sampler;
}

static void readBack(cl_command_queue queue, cl_mem memory,
                     Argument &argument) {
  std::vector<char> &bytes = argument.bytes;
  if (argument.kind != Kind::Image)
    return check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes.size(),
                                     bytes.data(), 0, nullptr, nullptr),
                 "clEnqueueReadBuffer");
  const size_t origin[3] = {},
               region[] = {argument.number, argument.getHeight(), 1};
  check(clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0,
                           bytes.data(), 0, nullptr, nullptr),
        "clEnqueueReadImage");
}

/// Returns the argument's buffer, or null if it needs none.
static cl_mem setArgument(cl_context context, cl_kernel kernel, cl_uint index,
                          Argument &argument) {
  std::string what = "setting argument " + std::to_string(index);
  std::vector<char> &bytes = argument.bytes;
  if (argument.kind == Kind::Value || argument.kind == Kind::Local) {
    const char *value = argument.kind == Kind::Value ? bytes.data() : nullptr;
    check(clSetKernelArg(kernel, index, bytes.size(), value), what);
    return nullptr;
  }
  if (argument.kind == Kind::Sampler) {
    cl_sampler sampler = createSampler(context, argument.number);
    check(clSetKernelArg(kernel, index, sizeof(cl_sampler),
                         static_cast<const void *>(&sampler)),
          what);
    return nullptr;
  }
  cl_int status;
  cl_mem buffer =
      argument.kind == Kind::Image
          ? createImage(context, argument, status)
          : clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                           bytes.size(), bytes.data(), &status);
  check(status, what);
  check(clSetKernelArg(kernel, index, sizeof(cl_mem),
                       static_cast<const void *>(&buffer)),
        what);
  return buffer;
}

static void launch(cl_command_queue queue, cl_kernel kernel, const Job &job) {
  cl_event done;
  check(clEnqueueNDRangeKernel(queue, kernel, job.invocations.size(), nullptr,
                               job.invocations.data(), job.localSize.data(), 0,
                               nullptr, &done),
        "clEnqueueNDRangeKernel");
  // PoCL generates code at launch, and reports failure only through the event.
  check(clWaitForEvents(1, &done), "the kernel");
  clReleaseEvent(done);
}

int main(int argc, char **argv) {
  Job job = parseJob(argc, argv,
                     {Kind::In, Kind::Out, Kind::InOut, Kind::Value,
                      Kind::Local, Kind::Image, Kind::Sampler});
  cl_device_id device = findDevice();

  cl_int status;
  cl_context context =
      clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  cl_command_queue queue =
      clCreateCommandQueueWithProperties(context, device, nullptr, &status);
  check(status, "clCreateCommandQueueWithProperties");
  cl_program program = buildProgram(context, device, job);
  cl_kernel kernel = clCreateKernel(program, job.entry.c_str(), &status);
  check(status, "clCreateKernel");

  std::vector<cl_mem> buffers(job.arguments.size());
  for (cl_uint i = 0; i < buffers.size(); ++i)
    buffers[i] = setArgument(context, kernel, i, job.arguments[i]);
  launch(queue, kernel, job);

  for (cl_uint i = 0; i < buffers.size(); ++i) {
    if (!buffers[i])
      continue;
    readBack(queue, buffers[i], job.arguments[i]);
    clReleaseMemObject(buffers[i]);
  }
  writeOutputs(job);

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
