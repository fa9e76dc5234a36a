const SECRET = /(^|\/)(\.env(\.(?!example$)[^/]+)?|id_rsa)$|\.(pem|key)$/;

export const admit = (path: string) => !SECRET.test(path);
