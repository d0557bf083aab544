import { execSync } from 'node:child_process';

/** The system's browser, since Playwright's own is a download from outside the package registries. */
export function chromiumPath() {
  return process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim();
}

/** Gives WebGPU in this process and its children the software Vulkan that comes with Chromium, unless one is named. */
export function useSoftwareVulkan() {
  process.env.VK_ICD_FILENAMES ??= '/usr/lib/chromium/vk_swiftshader_icd.json';
}
