"""The marks that people give, on top of the record.

memos, rubric, anonymous   what a marker reads
ledger                     who was asked what, and every verdict that came back
dealing, returns, cases    the memos go out, the saved files come in, and each mark is entered or held
agreement, copying         how far the markers agree, and which memos are nearly the same
overview                   all of that, for the class report
autograder                 what runs on Gradescope
"""
