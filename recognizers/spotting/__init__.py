"""Finds taught gestures in a stream of arm positions, and rejects everything else.

`features` turns frames into steps. `learning` makes `templates` of the takes that `segmentation` has cut. `search`
aligns them with the stream and gathers `evidence` for each proposal, `scoring` turns that into log-odds, and
`selection` chooses what to send. `spotter` joins the stages for one stream.
"""
