/** Asks the browser not to clear this site's storage by itself. Chromium decides alone; Firefox asks the user. */
export async function askToKeepStorage(): Promise<boolean> {
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}

export interface StorageStatus {
  kept: boolean;
  /** Plain HTTP has no way to ask. */
  canAsk: boolean;
  usage?: number;
  quota?: number;
}

export async function storageStatus(): Promise<StorageStatus> {
  try {
    const [kept, { usage, quota }] = await Promise.all([
      navigator.storage.persisted(),
      navigator.storage.estimate(),
    ]);
    return { kept, canAsk: true, usage, quota };
  } catch {
    return { kept: false, canAsk: false };
  }
}
