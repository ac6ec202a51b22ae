"""Words that say nothing about a subject. Hot path."""

_ENGLISH = """
a about above after again against all almost already also although always am an and another any
anyone anything anyway are aren around as at be because been before being below between both but
by can cannot cant could couldn did didn didnt do does doesn doesnt doing don dont done down during
each either else enough etc even ever every everything few for from further get gets getting go
goes going gonna got had hadn has hasn have haven having he hello her here hers hey hi him his how
however i if im in instead into is isn it its itself ive just let lets like ll may maybe me might
more most much must my myself need needs neither never no nope nor not now of off oh ok okay on
once one only onto or other others our ours out over own per please pls quite rather re really same
shall she should shouldn since so some someone something still such sure than thank thanks that
thats the their theirs them then there these they thing things this those though through thus to
too under unless until up upon us ve very via want wants was wasn we well were weren what whatever
when whenever where whether which while who whom whose why will with within without won wont would
wouldn yeah yep yes yet you your yours
"""

STOP_WORDS = frozenset(_ENGLISH.split())
