/** Past this many clients, the one that was heard from longest ago is forgotten. */
const MAX_CLIENTS = 2000;

/** A token bucket for each client. The function that it returns says whether one more request may pass. */
export function rateLimit(burst: number, perSecond: number): (client: string) => boolean {
  const buckets = new Map<string, { left: number; time: number }>();
  return (client) => {
    const now = Date.now();
    const { left, time } = buckets.get(client) ?? { left: burst, time: now };
    const available = Math.min(burst, left + (Math.max(0, now - time) / 1000) * perSecond);
    buckets.delete(client);
    buckets.set(client, { left: available >= 1 ? available - 1 : available, time: now });
    const [oldest = client] = buckets.keys();
    if (buckets.size > MAX_CLIENTS) buckets.delete(oldest);
    return available >= 1;
  };
}
