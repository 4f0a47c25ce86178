belief network "garden"
node Season {
  type : discrete [ 3 ] = { "spring", "summer", "autumn" };
  position : (100, 50);
}
node Hose {
  type is discrete [ 2 ] = { "on", "off" };
  position = (300, 50);
}
node Lawn
{
  name : "The lawn";
  description : "Seen at dawn.";
  type : discrete[2] =
  {
    "wet",
    "dry"
  };
  position : (200, 200);
}
probability ( Season ) {
  0.2, 0.3, 0.5;
}
probability ( Hose ) {
  0.4, 0.6;
}
probability ( Lawn | Season, Hose ) {
  (0, 0) : 0.95, 0.05;
  (1, 0) : 0.8, 0.2;
  (2, 0) : 0.99, 0.01;
  (0, 1) : 0.4, 0.6;
  (1, 1) : 0.1, 0.9;
  default : 0.7, 0.3;
}
