# positions: [0, 1, 5, 22, 1023, 77777]
def moves(a):
    count, path = 0, ()

    def walk(n):
        nonlocal count, path
        count += n % 3
        if n:
            walk(n // 3)
            path += (count,)
            walk(n // 7)
        return count

    for k in range(a % 4 + 1):
        yield count, walk(a + k), count, path[-3:]
