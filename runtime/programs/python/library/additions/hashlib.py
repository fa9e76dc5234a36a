def _derive_key(password, salt, length, method):
    from _sandbox.kernel import fetch

    if length < 1:
        raise ValueError("key length must be greater than 0.")
    return fetch("deriveKey", memoryview(password).hex(), memoryview(salt).hex(), length, method)


def pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None):
    digest = new(hash_name)
    if digest.name not in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512"):
        raise ValueError(f"unsupported hash type {hash_name}")
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    length = digest.digest_size if dklen is None else dklen
    return _derive_key(password, salt, length, {"hash": digest.name, "c": iterations})


def scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64):
    if n < 2 or n & (n - 1):
        raise ValueError("n must be a power of 2.")
    if r < 1 or p < 1 or 128 * r * (n + p + 2) > min(maxmem or 2**25, 2**30):
        raise ValueError("[digital envelope routines] memory limit exceeded")
    return _derive_key(password, salt, dklen, {"N": n, "r": r, "p": p})


__all__ += ("pbkdf2_hmac", "scrypt")
