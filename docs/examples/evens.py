# lesson: A cond inside a loop
# setup: feed n=4; start
# keep: total while/Greater
# step: This adds up the even numbers from n down to 1.
# ask: With n = 4, how often will while/if/total compute?
# answer: firings of while/if/total
# because: For 3 and 1 it gets a dead token.
# step: Make it add up the odd numbers. One op has to change.
# hint: The opposite of Equal is NotEqual; see :help kind.
# show: kind while/Equal NotEqual
# goal: n=4 -> total=4
# goal: n=7 -> total=16
def evens(n):
    total = 0
    while n > 0:
        if n % 2 == 0:
            total += n
        n -= 1
    return total
