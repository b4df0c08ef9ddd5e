"""A sale's opening night, through the pages' own requests.

It is asyncio and not Locust, whose 10,000 users with a socket each would need the cores that the shop is given.
"""
