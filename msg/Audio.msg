# Speech audio, or the next piece of a stream of it.

builtin_interfaces/Time start  # when the first sample is heard; zero: straight after the last piece, or now if that is past
uint32 sample_rate             # 8000..192000
uint8 channels 1
int16[] samples                # interleaved; none: cut the stream off
