# A few words, for the manual. The row without a code gets it from its characters.
---
name: pinyin
version: "1"
...
我	wo	900
握	wo	20
我们	wo men	500
你	ni	600
泥	ni	15
他	ta	700
她	ta	400
好	hao	500
号	hao	90
你好		120
想	xiang	300
像	xiang	320
向	xiang	350
去	qu	400
区	qu	200
北京	bei jing	150
背景	bei jing	60
被	bei	300
北	bei	80
京	jing	20
西安	xi an	40
先	xian	250
线	xian	100
西	xi	70
安	an	30
是	shi	950
时	shi	400
诗	shi	25
市	shi	120
的	de	1000
得	de	300
在	zai	800
再	zai	250
见	jian	150
写	xie	100
些	xie	180
一	yi	850
首	shou	60
手	shou	160
今天	jin tian	200
明天	ming tian	130
很	hen	450
照片	zhao pian	50
这	zhe	750
张	zhang	110
吃饭	chi fan	70
