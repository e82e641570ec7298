<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="things" tilewidth="96" tileheight="96" tilecount="13" columns="0">
 <grid orientation="orthogonal" width="1" height="1" />
 <tile id="0" type="player">
  <image width="48" height="48" source="sprites/player.png" />
 </tile>
 <tile id="1" type="swarm">
  <image width="48" height="48" source="sprites/swarm.png" />
 </tile>
 <tile id="2" type="brute">
  <image width="96" height="96" source="sprites/brute.png" />
 </tile>
 <tile id="3" type="guard">
  <image width="48" height="48" source="sprites/guard.png" />
 </tile>
 <tile id="4" type="swimmer">
  <image width="48" height="48" source="sprites/swimmer.png" />
 </tile>
 <tile id="5" type="wisp">
  <image width="48" height="48" source="sprites/wisp.png" />
 </tile>
 <tile id="6" type="gem">
  <image width="48" height="48" source="sprites/gem.png" />
 </tile>
 <tile id="7" type="heart">
  <image width="48" height="48" source="sprites/heart.png" />
 </tile>
 <tile id="8" type="flare">
  <image width="48" height="48" source="sprites/flare.png" />
 </tile>
 <tile id="9" type="crate">
  <image width="48" height="48" source="sprites/crate.png" />
 </tile>
 <tile id="10" type="block">
  <image width="48" height="48" source="sprites/block.png" />
 </tile>
 <tile id="11" type="door">
  <image width="48" height="48" source="sprites/door.png" />
 </tile>
 <tile id="12" type="exit">
  <image width="96" height="96" source="sprites/exit_shut.png" />
 </tile>
</tileset>
