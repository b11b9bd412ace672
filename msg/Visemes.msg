# Timed visemes or phonemes. Each symbol lasts until the next begins. docs/speech.md lists the alphabets.

string OCULUS="oculus"    # sil PP FF TH DD kk CH SS nn RR aa E ih oh ou
string ARPABET="arpabet"  # HH AH0 L OW1
string IPA="ipa"
string POLLY="polly"      # Amazon Polly's visemes; letter case matters
string AZURE="azure"      # Azure's and SAPI's viseme ids as text, "0" to "21"
string RHUBARB="rhubarb"  # A to H and X

builtin_interfaces/Time start  # when the audio's first sample is heard; zero: now. The same start continues an utterance
string alphabet                # required, since the same letter means different sounds in different alphabets
string[] symbols               # none: cut the utterance off
float64[] times                # one per symbol, in seconds from start
float64 end                    # of the last symbol, in seconds from start; zero: shortly after it begins
