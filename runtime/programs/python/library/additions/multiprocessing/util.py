def spawnv_passfds(path, args, passfds):
    from _sandbox.children import spawn

    return spawn(args, [path], passed_fds=passfds)
