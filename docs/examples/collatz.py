def collatz(n):
    """Counts the steps that the Collatz rule takes from a number down to 1."""
    steps = 0
    while n > 1:
        if n % 2 == 1:
            n = 3 * n + 1
        else:
            n = n // 2
        steps += 1
    return steps
