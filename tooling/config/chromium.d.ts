export function chromiumPath(): string;
export function useSoftwareVulkan(): void;
