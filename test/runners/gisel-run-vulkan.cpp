//===- gisel-run-vulkan.cpp - Runs SPIR-V on Vulkan -----------------------===//
//
// Runs a compute shader on the first Vulkan 1.3 device, or with `draw`, a
// fragment shader on INVOCATIONS vertices. Resources take the bindings of set 0
// in order. LOCAL_SIZE must be the shader's own. VK_ICD_FILENAMES chooses the
// driver.
//
// Drivers do not validate, so run spirv-val first.
//
//===----------------------------------------------------------------------===//

#include "test/runners/VulkanResources.h"
#include <cstdlib>

using namespace runner;

namespace {
/// Makes the stages of a pipeline, all with the job's constants.
class Stages {
public:
  Stages(VkDevice device, const Job &job) : device(device), job(job) {
    for (const Argument &argument : job.arguments) {
      if (argument.kind != Kind::Spec)
        continue;
      entries.push_back({argument.number, static_cast<uint32_t>(bytes.size()),
                         argument.bytes.size()});
      bytes.insert(bytes.end(), argument.bytes.begin(), argument.bytes.end());
    }
    constants = {static_cast<uint32_t>(entries.size()), entries.data(),
                 bytes.size(), bytes.data()};
  }

  VkPipelineShaderStageCreateInfo
  create(VkShaderStageFlagBits stage,
         const std::vector<uint32_t> &module) const {
    auto source = BLANK(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO);
    source.codeSize = 4 * module.size();
    source.pCode = module.data();
    auto info = BLANK(VkPipelineShaderStageCreateInfo,
                      PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage = stage;
    info.pName = job.entry.c_str();
    info.pSpecializationInfo = &constants;
    CALL(vkCreateShaderModule, device, &source, nullptr, &info.module);
    return info;
  }

private:
  VkDevice device;
  const Job &job;
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<char> bytes;
  VkSpecializationInfo constants;
};
} // namespace

static void recordDispatch(VkDevice device, const Job &job,
                           const Resources &resources,
                           VkCommandBuffer commands) {
  Stages stages(device, job);
  auto info = BLANK(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = resources.layout;
  info.stage = stages.create(VK_SHADER_STAGE_COMPUTE_BIT, job.module);
  VkPipeline pipeline;
  CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, nullptr,
       &pipeline);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  resources.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
  auto count = [&](size_t axis) {
    return axis < job.invocations.size()
               ? job.invocations[axis] / job.localSize[axis]
               : 1;
  };
  vkCmdDispatch(commands, count(0), count(1), count(2));
}

/// Each attribute of a vertex is four floats.
constexpr uint32_t attributeBytes = 16;

static VkPipeline createDrawing(VkDevice device, const Job &job,
                                VkPipelineLayout layout, const Argument &draw,
                                const Argument &target, VkRect2D area) {
  Stages stages(device, job);
  const VkPipelineShaderStageCreateInfo both[] = {
      stages.create(VK_SHADER_STAGE_VERTEX_BIT, draw.module),
      stages.create(VK_SHADER_STAGE_FRAGMENT_BIT, job.module)};
  VkVertexInputBindingDescription stream{0, draw.number * attributeBytes,
                                         VK_VERTEX_INPUT_RATE_VERTEX};
  std::vector<VkVertexInputAttributeDescription> attributes(draw.number);
  for (uint32_t i = 0; i < draw.number; ++i)
    attributes[i] = {i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * attributeBytes};
  auto input = BLANK(VkPipelineVertexInputStateCreateInfo,
                     PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
  input.vertexBindingDescriptionCount = 1;
  input.pVertexBindingDescriptions = &stream;
  input.vertexAttributeDescriptionCount = attributes.size();
  input.pVertexAttributeDescriptions = attributes.data();
  auto assembly = BLANK(VkPipelineInputAssemblyStateCreateInfo,
                        PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
  assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkViewport viewport{0,
                      0,
                      static_cast<float>(area.extent.width),
                      static_cast<float>(area.extent.height),
                      0,
                      1};
  auto view = BLANK(VkPipelineViewportStateCreateInfo,
                    PIPELINE_VIEWPORT_STATE_CREATE_INFO);
  view.viewportCount = view.scissorCount = 1;
  view.pViewports = &viewport;
  view.pScissors = &area;
  auto raster = BLANK(VkPipelineRasterizationStateCreateInfo,
                      PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
  raster.lineWidth = 1;
  auto samples = BLANK(VkPipelineMultisampleStateCreateInfo,
                       PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
  samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
  VkPipelineColorBlendAttachmentState overwrite{};
  overwrite.colorWriteMask =
      VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
      VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
  auto blend = BLANK(VkPipelineColorBlendStateCreateInfo,
                     PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
  blend.attachmentCount = 1;
  blend.pAttachments = &overwrite;
  VkFormat format = getVulkanFormat(target.format);
  auto rendering =
      BLANK(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO);
  rendering.colorAttachmentCount = 1;
  rendering.pColorAttachmentFormats = &format;

  auto info =
      BLANK(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO);
  info.pNext = &rendering;
  info.stageCount = std::size(both);
  info.pStages = both;
  info.pVertexInputState = &input;
  info.pInputAssemblyState = &assembly;
  info.pViewportState = &view;
  info.pRasterizationState = &raster;
  info.pMultisampleState = &samples;
  info.pColorBlendState = &blend;
  info.layout = layout;
  VkPipeline pipeline;
  CALL(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, nullptr,
       &pipeline);
  return pipeline;
}

static void recordDrawing(VkDevice device, const Job &job,
                          const Resources &resources,
                          VkCommandBuffer commands) {
  const Resource *draw = resources.find(Kind::Draw),
                 *target = resources.find(Kind::Target);
  if (!target)
    die(Exit::Usage, "a drawing needs a target");
  VkRect2D area{{},
                {target->argument->number,
                 static_cast<uint32_t>(target->argument->getHeight())}};
  auto color = BLANK(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO);
  color.imageView = target->view;
  color.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  auto info = BLANK(VkRenderingInfo, RENDERING_INFO);
  info.renderArea = area;
  info.layerCount = info.colorAttachmentCount = 1;
  info.pColorAttachments = &color;
  vkCmdBeginRendering(commands, &info);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                    createDrawing(device, job, resources.layout,
                                  *draw->argument, *target->argument, area));
  resources.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
  VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &draw->buffer, &start);
  vkCmdDraw(commands, job.invocations.front(), 1, 0, 0);
  vkCmdEndRendering(commands);
}

static VkCommandBuffer beginCommands(const Context &context) {
  auto pool = BLANK(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO);
  pool.queueFamilyIndex = context.queueFamily;
  auto info = BLANK(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO);
  CALL(vkCreateCommandPool, context.device, &pool, nullptr, &info.commandPool);
  info.commandBufferCount = 1;
  VkCommandBuffer commands;
  CALL(vkAllocateCommandBuffers, context.device, &info, &commands);
  auto begin = BLANK(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO);
  CALL(vkBeginCommandBuffer, commands, &begin);
  return commands;
}

static void execute(const Context &context, VkCommandBuffer commands) {
  CALL(vkEndCommandBuffer, commands);
  VkQueue queue;
  vkGetDeviceQueue(context.device, context.queueFamily, 0, &queue);
  auto submit = BLANK(VkSubmitInfo, SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &commands;
  CALL(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
  CALL(vkQueueWaitIdle, queue);
}

int main(int argc, char **argv) {
  Job job = parseJob(argc, argv,
                     {Kind::In, Kind::Out, Kind::InOut, Kind::Uniform,
                      Kind::Push, Kind::Texels, Kind::RWTexels, Kind::Image,
                      Kind::Spec, Kind::Draw, Kind::Target});
  Context context = createContext();
  Resources resources(context, job);
  VkCommandBuffer commands = beginCommands(context);
  resources.recordUploads(commands);
  (resources.find(Kind::Draw) ? recordDrawing : recordDispatch)(
      context.device, job, resources, commands);
  resources.recordDownloads(commands);
  execute(context, commands);

  for (const Resource &resource : resources.all) {
    std::vector<char> &bytes = resource.argument->bytes;
    std::memcpy(bytes.data(), resource.mapped, bytes.size());
  }
  writeOutputs(job);
  // A driver's threads may not outlive its device, which nothing destroys.
  std::_Exit(0);
}
