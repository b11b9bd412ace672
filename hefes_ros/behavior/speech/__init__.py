"""Lips that move with speech.

voice.synthesise(text)                      -> Spoken: .sound (samples, rate) and .cues (timed visemes)
cues.timed(alphabet, symbols, times, end)   -> Cues
articulation.articulate(cues)               -> Recording of the lip and jaw channels
listening.lips_from_sound(sound)            -> the same from sound alone
requests.speech_requests(recording, start)  -> Requests; requests.cut_off() ends them
player.Player().play(sound, at, offset_s)   -> the sound itself; .stop() ends it
"""
