# lesson: From a program to a graph
# setup: feed n=4; start
# keep: *
#
# step: Such graphs are seldom written by hand. This one was built from a
#   Python function that adds up the even numbers to n. Move with j and k: →
#   points to the line that the cursor's node came from.
# focus: total_1
#
# step: The while line became the test, and a ring for each variable that the
#   loop changes, n and total. Both rings obey one LoopCond. Press . until
#   n_switch has fired.
# focus: while/n_switch while/LoopCond
# until: while/n_switch fired 1
# show: fire
#
# step: The if line became a Switch for each variable that the branch uses, and
#   a Merge for total, which it may change. Only the true branch has work: the
#   AddV2 called total.
# focus: while/if/total while/if/total_merge
# ask: n starts at 4. How many times will that AddV2 fire live?
# answer: firings of while/if/total
# hint: n is 4, 3, 2 and 1 in turn. When n is odd, the AddV2 gets dead tokens.
# because: It adds 4 and 2. For 3 and 1 it fires dead, and the Merge passes on
#   the old total.
#
# step: Press . and watch → in the program. It does not go straight down: n = n
#   - 1 needs nothing from the if, so it does not wait for it. Then press x to
#   finish.
# focus: while/n_1
# until: done
# show: continue
#
# step: Make the graph add up the odd numbers, by changing while/Equal, which
#   came from the if line. The program's text will stay as it is.
# focus: while/Equal
# hint: Change the comparison from == to !=. That op is called NotEqual.
# hint: Type :kind while/Equal NotEqual
# show: kind while/Equal NotEqual
# goal: n=4 -> total=4
# goal: n=7 -> total=16
# goal: n=0 -> total=0


def evens(n):
    total = 0
    while n > 0:
        if n % 2 == 0:
            total = total + n
        n = n - 1
    return total
